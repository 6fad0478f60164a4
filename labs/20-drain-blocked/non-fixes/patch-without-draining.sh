# caught-by: patched
# score: 0
schedlab act patch-kernel || true
