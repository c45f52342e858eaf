# Faults and warnings on the creation of ReplicationControllers and the kinds of the apps group.
apiVersion: apps/v1
kind: Deployment
metadata: {name: negative}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  replicas: -1
  minReadySeconds: -1
  revisionHistoryLimit: -1
  progressDeadlineSeconds: -1
  strategy: {rollingUpdate: {maxUnavailable: 0%, maxSurge: a}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: no-selector}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  strategy: {type: Recreate, rollingUpdate: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: empty-selector}
spec:
  selector: {}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  strategy: {type: Canary}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: invalid-selector}
spec:
  selector: {matchExpressions: [{key: a, operator: Is}]}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  strategy: {rollingUpdate: {maxUnavailable: 101%, maxSurge: -1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rollback, annotations: {deprecated.deployment.rollback.to: "-1"}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: dotted.name}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: negative}
spec:
  selector: {}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  replicas: -1
  minReadySeconds: -1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: dotted.name}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: negative}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  minReadySeconds: -1
  revisionHistoryLimit: -1
  updateStrategy: {rollingUpdate: {maxUnavailable: 101%, maxSurge: 101%}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: no-selector}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 0}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: empty-selector}
spec:
  selector: {}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  updateStrategy: {type: Recreate}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: dotted.name}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  replicas: -1
  minReadySeconds: -1
  ordinals: {start: -1}
  serviceName: A
  podManagementPolicy: Serial
  updateStrategy: {rollingUpdate: {partition: -1, maxUnavailable: 0}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Keep, whenScaled: Keep}
  volumeClaimTemplates: [{metadata: {name: A}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: no-selector}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  updateStrategy: {type: OnDelete, rollingUpdate: {}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: invalid-selector}
spec:
  selector: {matchExpressions: [{key: a, operator: Is}]}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  updateStrategy: {type: Recreate}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: warnings}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {hostname: A, volumes: [{name: data, nfs: {}}], containers: [{name: c, image: x, volumeMounts: [{name: data, mountPath: /a}]}]}}
  revisionHistoryLimit: -1
  updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}}]
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: no-data}
revision: -1
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: data}
revision: 1
data: {a: b}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: Negative}
spec:
  selector: {app: a}
  template: {metadata: {labels: {app: b c}, annotations: {a b: c}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: c}], ephemeralContainers: [{name: e, image: x}]}}
  replicas: -1
  minReadySeconds: -1
---
apiVersion: v1
kind: ReplicationController
metadata: {name: no-template}
spec:
  replicas: 1
---
apiVersion: v1
kind: ReplicationController
metadata: {name: dotted.name}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: writable-disk}
spec:
  selector: {matchLabels: {app: a}}
  replicas: 2
  template: {metadata: {labels: {app: a}}, spec: {volumes: [{name: a, gcePersistentDisk: {pdName: a}}], containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: conversion, annotations: {deprecated.deployment.rollback.to: "x"}}
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: conversion, annotations: {deprecated.daemonset.template.generation: "x"}}
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}}
