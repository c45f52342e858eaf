# Updates of controllers: immutable fields, and warnings that appear only if the spec changes.
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: 1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: -1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: -1
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: 1
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  minReadySeconds: -1
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec:
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec:
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  replicas: -1
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: c, image: x}]}}
  revisionHistoryLimit: -1
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.1}}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}
  serviceName: A
  podManagementPolicy: Parallel
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: a}
revision: 1
data: {a: b}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: a}
revision: 2
data: {a: c}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}, restartPolicy: Never, containers: [{name: c, image: x}]}}
  completions: 2
  backoffLimit: -1
  completionMode: Indexed
  backoffLimitPerIndex: 1
  podFailurePolicy: {rules: []}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completions: 2
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  suspend: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}, restartPolicy: Never, containers: [{name: c, image: x}]}}
  suspend: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x, resources: {limits: {cpu: 1}}}]}}
  suspend: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: z}]}}
  suspend: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 2
  parallelism: 2
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 3
  parallelism: 3
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 4
  parallelism: 3
  managedBy: example.com/a
  successPolicy: {rules: [{succeededCount: 1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "TZ=UTC @daily"
  timeZone: Mars
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@hourly"
  jobTemplate: {spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}, restartPolicy: Never, containers: [{name: c, image: x}]}}}}
