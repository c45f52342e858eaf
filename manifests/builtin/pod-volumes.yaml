# Faults in volume sources, mounts and devices.
apiVersion: v1
kind: Pod
metadata: {name: required-fields}
spec:
  containers: [{name: c, image: x}]
  volumes:
  - {name: a, hostPath: {}}
  - {name: b, gitRepo: {}}
  - {name: c, gcePersistentDisk: {}}
  - {name: d, awsElasticBlockStore: {}}
  - {name: e, secret: {items: [{}]}}
  - {name: f, nfs: {}}
  - {name: g, iscsi: {}}
  - {name: h, glusterfs: {}}
  - {name: i, flocker: {}}
  - {name: j, persistentVolumeClaim: {}}
  - {name: k, rbd: {}}
  - {name: l, cinder: {secretRef: {}}}
  - {name: m, cephfs: {}}
  - {name: "n", quobyte: {}}
  - {name: o, downwardAPI: {items: [{}]}}
  - {name: p, fc: {}}
  - {name: q, flexVolume: {}}
  - {name: r, configMap: {}}
  - {name: s, azureFile: {}}
  - {name: t, vsphereVolume: {}}
  - {name: u, photonPersistentDisk: {}}
  - {name: v, portworxVolume: {}}
  - {name: w, azureDisk: {}}
  - {name: x, storageos: {secretRef: {}}}
  - {name: "y", scaleIO: {}}
  - {name: z, csi: {nodePublishSecretRef: {}}}
  - {name: "", ephemeral: {}}
---
apiVersion: v1
kind: Pod
metadata: {name: invalid-fields}
spec:
  containers: [{name: c, image: x}]
  volumes:
  - {name: A, emptyDir: {sizeLimit: -1}, cephfs: {}, downwardAPI: {}, gcePersistentDisk: {}}
  - {name: a, hostPath: {path: /a/../b, type: Folder}}
  - {name: b, gitRepo: {repository: r, directory: /..}}
  - {name: c, gcePersistentDisk: {pdName: a, partition: 256}}
  - {name: d, awsElasticBlockStore: {volumeID: a, partition: -1}}
  - {name: e, secret: {secretName: a, defaultMode: 512, items: [{key: a, path: ..a, mode: -1}]}}
  - {name: f, iscsi: {targetPortal: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: a, lun: 256, chapAuthSession: true, initiatorName: a}}
  - {name: g, iscsi: {targetPortal: a, iqn: iqn.1, initiatorName: eui.1}}
  - {name: h, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:disk", initiatorName: naa.1}}
  - {name: i, flocker: {datasetName: a/b, datasetUUID: a}}
  - {name: j, quobyte: {registry: "a,b:1,[::1]:1,::1", volume: a}}
  - {name: k, quobyte: {registry: a, volume: a, tenant: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {name: l, fc: {targetWWNs: [a], wwids: [a]}}
  - {name: m, fc: {targetWWNs: [a], lun: 256}}
  - {name: o, flexVolume: {driver: a, options: {Kubernetes.io/a: b, x.k8s.io: c}}}
  - {name: p, azureDisk: {diskName: a, diskURI: a, cachingMode: All, kind: Managed}}
  - {name: q, azureDisk: {diskName: a, diskURI: "https://a", kind: Own}}
  - {name: r, storageos: {volumeName: A, volumeNamespace: B}}
  - {name: s, csi: {driver: A_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, nodePublishSecretRef: {name: A}}}
  - {name: T, ephemeral: {volumeClaimTemplate: {metadata: {name: a, uid: b, finalizers: [c], labels: {a b: c}}, spec: {}}}}
  - {name: u, persistentVolumeClaim: {claimName: invalid-fields-T}}
  - name: v
    downwardAPI:
      defaultMode: -1
      items:
      - {path: /a, mode: 512, fieldRef: {fieldPath: spec.nodeName}, resourceFieldRef: {resource: limits.cpu}}
      - {path: b, resourceFieldRef: {resource: limits.cpu}}
---
apiVersion: v1
kind: Pod
metadata: {name: projections}
spec:
  containers: [{name: c, image: x}]
  volumes:
  - name: a
    projected:
      defaultMode: 512
      sources:
      - {secret: {items: [{key: a, path: a}]}, configMap: {name: m, items: [{key: a, path: a}]}}
      - downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}
      - serviceAccountToken: {path: "", expirationSeconds: 1}
      - serviceAccountToken: {path: ../a, expirationSeconds: 4294967297}
      - clusterTrustBundle: {path: ""}
      - clusterTrustBundle: {path: a, name: a, signerName: b}
      - clusterTrustBundle: {path: b, name: "", labelSelector: {}}
      - clusterTrustBundle: {path: c, name: "a.b:c:D"}
      - clusterTrustBundle: {path: d, signerName: ""}
      - clusterTrustBundle: {path: e, signerName: A/B, labelSelector: {matchLabels: {a b: c}}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-certificates}
spec:
  containers: [{name: c, image: x}]
  volumes:
  - name: a
    projected:
      sources:
      - podCertificate: {signerName: a, keyType: DSA, maxExpirationSeconds: 1}
      - podCertificate: {signerName: kubernetes.io/a, keyType: ED25519, maxExpirationSeconds: 90000, keyPath: /a, credentialBundlePath: /a}
      - podCertificate: {signerName: a.b/c, keyType: ED25519, maxExpirationSeconds: 9000000, certificateChainPath: b, userAnnotations: {a: b}}
---
apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  volumes:
  - {name: directory}
  - {name: claim, persistentVolumeClaim: {claimName: a}}
  - {name: invalid, nfs: {}}
  containers:
  - name: c
    image: x
    volumeMounts:
    - {name: "", mountPath: ""}
    - {name: invalid, mountPath: /a, subPath: /a, subPathExpr: ../b, mountPropagation: Up}
    - {name: claim, mountPath: /b, mountPropagation: Bidirectional}
    volumeDevices:
    - {name: "", devicePath: ""}
    - {name: directory, devicePath: /a/..}
    - {name: claim, devicePath: /b}
    - {name: claim, devicePath: /c}
---
apiVersion: v1
kind: Pod
metadata: {name: recursive-read-only}
spec:
  volumes: [{name: a}]
  containers:
  - name: c
    image: x
    volumeMounts:
    - {name: a, mountPath: /a, recursiveReadOnly: Enabled, mountPropagation: HostToContainer}
    - {name: a, mountPath: /b, recursiveReadOnly: Maybe}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: image-volumes}
template:
  spec:
    volumes: [{name: a, image: {}}, {name: b, image: {reference: x, pullPolicy: Sometimes}}]
    containers: [{name: c, image: x, volumeMounts: [{name: a, mountPath: /a, subPath: a}]}]
