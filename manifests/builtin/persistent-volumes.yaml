# PersistentVolumes, with updates.
apiVersion: v1
kind: PersistentVolume
metadata: {name: empty, annotations: {volume.beta.kubernetes.io/mount-options: a}}
spec: {persistentVolumeReclaimPolicy: Other, storageClassName: A, volumeMode: Other, nodeAffinity: {}, volumeAttributesClassName: ''}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: several}
spec:
  accessModes: [Other, ReadWriteOncePod, ReadWriteOnce]
  capacity: {storage: -1, cpu: 0}
  persistentVolumeReclaimPolicy: Recycle
  hostPath: {path: /.}
  cephfs: {monitors: [a]}
  flexVolume: {options: {k8s.io/a: b}}
  csi: {}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gce}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  gcePersistentDisk: {partition: 256}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: glusterfs}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  glusterfs: {endpointsNamespace: ''}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: glusterfs-namespace}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  glusterfs: {endpoints: a, path: a, endpointsNamespace: A}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cephfs}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  cephfs: {}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  iscsi: {targetPortal: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, iqn: a, lun: 256, initiatorName: iqn, secretRef: {}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi-chap}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  iscsi: {chapAuthSession: true}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  cinder: {secretRef: {}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azure-file}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  azureFile: {secretNamespace: ''}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: a/..}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local-empty}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageos: {volumeName: A, secretRef: {}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: a_b, nodeExpandSecretRef: {}, nodePublishSecretRef: {name: A, namespace: A}, nodeStageSecretRef: {}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: affinity-value}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a b]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  rbd: {monitors: [a], image: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scale-io}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  scaleIO: {gateway: a, system: a, volumeName: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: photon}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  photonPersistentDisk: {pdID: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a, annotations: {volume.beta.kubernetes.io/mount-options: a, volume.beta.kubernetes.io/storage-class: a}}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Recycle
  nfs: {server: a, path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [a]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
  nfs: {server: a, path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [a]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {capacity: {storage: 1Gi}, nfs: {server: b, path: /a}, volumeMode: Block}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: b}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: a}, volumeAttributesClassName: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: b}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: a, controllerExpandSecretRef: {name: a, namespace: a}}}
