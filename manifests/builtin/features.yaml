# Rows of the release table on which no other case depends.
# PodGeneration
{apiVersion: v1, kind: Pod, metadata: {name: generation, generation: -1}, spec: {containers: [{name: a, image: a}]}}
---
# LocalTokenPath and ProjectionSourceWording
apiVersion: v1
kind: Pod
metadata: {name: projection}
spec:
  serviceAccountName: a
  containers: [{name: a, image: a}]
  volumes: [{name: a, projected: {sources: [{secret: {name: a}, serviceAccountToken: {path: /a}}]}}]
---
# AppArmorFieldsOnly
apiVersion: v1
kind: PodTemplate
metadata: {name: app-armor}
template:
  metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: ""}}
  spec: {securityContext: {appArmorProfile: {type: Unconfined}}, containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Pod
metadata: {name: app-armor}
spec: {securityContext: {appArmorProfile: {type: Unconfined}}, containers: [{name: a, image: a}]}
---
# SysAdminRatcheting
apiVersion: v1
kind: PodTemplate
metadata: {name: sys-admin}
template: {spec: {containers: [{name: a, image: a, securityContext: {capabilities: {add: [CAP_SYS_ADMIN]}}}]}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: sys-admin}
template: {spec: {containers: [{name: a, image: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}}]}}
---
# SingleJobUpdateValidation
apiVersion: batch/v1
kind: Job
metadata: {name: labels}
spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: labels}
spec: {suspend: true, template: {metadata: {labels: {job-name: a}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
---
# InternalTypes130, InternalTypes131 and InternalTypes133
apiVersion: v1
kind: Pod
metadata: {name: types}
spec:
  securityContext: {runAsUser: 1}
  containers: [{name: a, image: a, lifecycle: {postStart: {exec: {command: [a]}}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: types}
spec:
  securityContext: {runAsUser: 2}
  containers: [{name: a, image: a, lifecycle: {postStart: {exec: {command: [b]}}}}]
---
# DeviceTaintEffectNone
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: effect}
spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a, tolerations: [{key: a, effect: None}]}}]}}
---
# DRAPartitionableDevices
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters}
spec: {driver: a.example.test, pool: {name: a, resourceSliceCount: 1}, allNodes: true, sharedCounters: [{name: a, counters: {a: {value: "1"}}}]}
