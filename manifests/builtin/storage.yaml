# The kinds of storage.k8s.io, with updates.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: invalid}
parameters: {'': a}
reclaimPolicy: Recycle
volumeBindingMode: Other
allowedTopologies:
- {}
- matchLabelExpressions: [{key: a b}, {key: a b, values: [a, a]}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: example.com/A
allowedTopologies: [{matchLabelExpressions: [{key: beta.kubernetes.io/os, values: [a]}, {key: node-role.kubernetes.io/master, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: A B
parameters: {a: b}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: a}
driverName: a
parameters: {a: b}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: a}
driverName: ''
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: a}
spec: {tokenRequests: [{audience: a}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: a}
spec:
  attachRequired: false
  podInfoOnMount: true
  fsGroupPolicy: Other
  volumeLifecycleModes: [Other]
  tokenRequests: [{audience: a, expirationSeconds: 1}, {audience: a}, {audience: b, expirationSeconds: 4294967297}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: period}
spec: {nodeAllocatableUpdatePeriodSeconds: 1}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: secrets}
spec: {serviceAccountTokenInSecrets: true}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: scheduling}
spec: {preventPodSchedulingIfMissing: true}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: a}
spec: {drivers: [{name: a, nodeID: a}, {name: b, nodeID: b}]}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: a}
spec: {drivers: [{name: a, nodeID: '', topologyKeys: ['', a, a]}, {name: b, nodeID: b}]}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: negative}
spec: {drivers: [{name: a_b, nodeID: a, allocatable: {count: -1}}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: a}
storageClassName: a
nodeTopology: {matchLabels: {beta.kubernetes.io/os: a}, matchExpressions: [{key: beta.kubernetes.io/arch, operator: Exists}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: a}
capacity: -1
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: empty}
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: both}
spec: {attacher: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx_, nodeName: a, source: {persistentVolumeName: A, inlineVolumeSpec: {}}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline}
spec:
  attacher: a
  nodeName: a
  source:
    inlineVolumeSpec:
      claimRef: {}
      capacity: {storage: 1}
      nodeAffinity: {}
      storageClassName: a
      persistentVolumeReclaimPolicy: Delete
      volumeMode: Block
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: a}
spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: a}
spec: {attacher: a_b, nodeName: a, source: {persistentVolumeName: ''}}
