repo:
  namespace: trackgen
  api: v2.0
