# The plugins that change Pods, Nodes and claims without any configuration
apiVersion: v1
kind: Pod
metadata: {name: tolerations-added, namespace: default}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: one-toleration-present, namespace: default}
spec:
  containers: [{name: a, image: a}]
  tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
---
apiVersion: v1
kind: Pod
metadata: {name: tolerates-everything, namespace: default}
spec:
  containers: [{name: a, image: a}]
  tolerations: [{operator: Exists}]
---
apiVersion: v1
kind: Node
metadata: {name: tainted}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: protected, namespace: default}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: protected, namespace: default}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
