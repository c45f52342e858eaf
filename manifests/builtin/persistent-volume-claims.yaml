# PersistentVolumeClaims, with updates.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: empty}
spec: {storageClassName: A, volumeMode: Other, volumeAttributesClassName: A, selector: {matchLabels: {a b: c}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sources}
spec: {resources: {requests: {storage: 0}}, dataSource: {kind: Other}, dataSourceRef: {apiGroup: A, name: a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: unknown-source}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {apiGroup: example.com, kind: A, name: a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cross-namespace}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: fractional, annotations: {volume.beta.kubernetes.io/storage-class: a}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.1Gi}, limits: {storage: 100m}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a, annotations: {volume.beta.kubernetes.io/storage-class: a}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a, annotations: {volume.beta.kubernetes.io/storage-class: b}}
spec: {accessModes: [Other], resources: {requests: {storage: 1Mi}}, volumeMode: Block}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: a, volumeName: a}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], storageClassName: b, dataSource: {kind: PersistentVolumeClaim, name: b}}
