# Faults and warnings on the creation of Jobs and CronJobs.
apiVersion: batch/v1
kind: Job
metadata: {name: negative}
spec:
  template: {spec: {containers: [{name: c, image: x}]}}
  parallelism: -1
  completions: -1
  activeDeadlineSeconds: -1
  backoffLimit: -1
  ttlSecondsAfterFinished: -1
  maxFailedIndexes: -1
  podReplacementPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: selector}
spec:
  template: {metadata: {labels: {job-name: other}}, spec: {restartPolicy: Later, containers: [{name: c, image: x}]}}
  selector: {matchLabels: {app: a}}
  completionMode: Ordered
  backoffLimitPerIndex: -1
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual-selector}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  manualSelector: true
  completionMode: Indexed
  parallelism: 100001
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed.name}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 100001
  parallelism: 10001
  backoffLimitPerIndex: 1
  maxFailedIndexes: 100002
---
apiVersion: batch/v1
kind: Job
metadata: {name: many-completions}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 100001
  backoffLimitPerIndex: 1
---
apiVersion: batch/v1
kind: Job
metadata: {name: warning}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 100001
  parallelism: 10001
---
apiVersion: batch/v1
kind: Job
metadata: {name: dotted.name}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failure-policy}
spec:
  template: {spec: {restartPolicy: OnFailure, containers: [{name: c, image: x}]}}
  podReplacementPolicy: TerminatingOrFailed
  podFailurePolicy:
    rules:
    - {action: ""}
    - {action: FailIndex, onExitCodes: {operator: "", containerName: absent}, onPodConditions: [{type: a b, status: Maybe}, {type: a}]}
    - {action: Stop, onExitCodes: {operator: In, values: [1, 0]}}
    - {action: Count, onExitCodes: {operator: Is, values: [1]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: success-policy}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  managedBy: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  completionMode: Indexed
  completions: 5
  successPolicy:
    rules:
    - {}
    - {succeededIndexes: 1-2-3}
    - {succeededIndexes: a, succeededCount: 6}
    - {succeededIndexes: 1-5, succeededCount: -1}
    - {succeededIndexes: 2-1}
    - {succeededIndexes: "0-2,2"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-success-rules}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  completions: 1
  successPolicy: {rules: []}
---
apiVersion: batch/v1
kind: Job
metadata: {name: not-indexed}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  successPolicy: {rules: [{succeededCount: 1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: success-without-completions}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  completionMode: Indexed
  parallelism: 1
  successPolicy: {rules: [{succeededCount: 1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: managed}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  managedBy: example.com/a
---
apiVersion: batch/v1
kind: Job
metadata: {name: scheduling}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}
  scheduling: {schedulingPolicy: {basic: {}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
spec:
  startingDeadlineSeconds: -1
  successfulJobsHistoryLimit: -1
  failedJobsHistoryLimit: -1
  concurrencyPolicy: Queue
  timeZone: ""
  jobTemplate: {spec: {selector: {}, manualSelector: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}, podFailurePolicy: {rules: [{action: Count, onPodConditions: [{type: a}]}]}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: dotted.name}
spec:
  schedule: "*/5 1-3,7 ? JAN-feb sun"
  timeZone: Europe/Paris
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: field-count}
spec:
  schedule: "* * * *"
  timeZone: Local
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: hyphens}
spec:
  schedule: "1-2-3 * * * *"
  timeZone: ../a
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: slashes}
spec:
  schedule: "*/1/2 * * * *"
  timeZone: Mars/Olympus
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: minimum}
spec:
  schedule: "* * 0 * *"
  timeZone: europe/paris
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: maximum}
spec:
  schedule: "* * * * 7"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: order}
spec:
  schedule: "2-1 * * * *"
  timeZone: local
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: step}
spec:
  schedule: "*/0 * * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: negative}
spec:
  schedule: "*/-1 * * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: number}
spec:
  schedule: "a * * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: descriptor}
spec:
  schedule: "@often"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: duration}
spec:
  schedule: "@every 1d"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: zone}
spec:
  schedule: "TZ=UTC @daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: unknown-zone}
spec:
  schedule: "CRON_TZ=Mars @daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: zone-only}
spec:
  schedule: "TZ=UTC"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: x}]}}}}
