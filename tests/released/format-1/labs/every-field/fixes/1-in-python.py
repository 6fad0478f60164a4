lab.act("deploy")
