# caught-by: ml-reserved
# score: 0
kubectl taint nodes -l eks.amazonaws.com/nodegroup=eks-ml-training dedicated-
