# Sequences of a valid object and its updates, for the rules that random updates rarely reach.
updates:
  v1 Pod:
  - - spec: *scheduling
    - spec: {<<: *scheduling, activeDeadlineSeconds: 11}
    - spec: {<<: *scheduling, activeDeadlineSeconds: null, nodeSelector: {a: b}, schedulingGates: [{name: b}], tolerations: []}
    - spec: {<<: *scheduling, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}
    - spec: {<<: *scheduling, affinity: null}
    - spec: {<<: *scheduling, nodeSelector: {a: a, b: b}, schedulingGates: []}
  - - {metadata: {annotations: {kubernetes.io/config.mirror: a, container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {<<: *pod, nodeName: a}}
    - spec: {<<: *pod, nodeName: a}
    - spec: *resources
  v1 ReplicationController:
  - - metadata: {annotations: {non-convertible.kubernetes.io/selector: a, non-convertible.kubernetes.io/a: a}}
      spec: {selector: {app: a}, template: *template}
    - spec: {selector: {app: b}, template: *template}
  apps/v1 StatefulSet:
  - - spec: {selector: *selector, template: *template, volumeClaimTemplates: [{metadata: {name: a}, spec: *claim}]}
    - spec: {selector: *selector, template: *template, revisionHistoryLimit: 1}
  batch/v1 Job:
  - - spec: *indexed-job
    - spec: {<<: *indexed-job, completions: 4}
    - spec: {<<: *indexed-job, completions: 4, parallelism: 4}
  - - spec: {<<: *job, suspend: true}
    - spec: {suspend: true, template: {<<: *job-template, spec: *resources}}
    - spec: {suspend: true, template: {<<: *job-template, spec: {<<: *scheduling, restartPolicy: Never, activeDeadlineSeconds: null}}}
    - spec: *job
  v1 Service:
  - - spec: {ports: *ports, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6]}
    - spec: {ports: *ports, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4]}
    - spec: {ports: *ports, ipFamilyPolicy: SingleStack}
    - spec: {ports: *ports, ipFamilies: [IPv6]}
  - - spec: {type: LoadBalancer, ports: *ports, externalTrafficPolicy: Local, healthCheckNodePort: 30002, loadBalancerClass: a}
    - spec: {type: LoadBalancer, ports: *ports, externalTrafficPolicy: Local, healthCheckNodePort: 30003, loadBalancerClass: b}
    - spec: {type: NodePort, ports: [{port: 80, nodePort: 30003}]}
    - spec: {ports: *ports}
    - spec: {type: ExternalName, externalName: a.example.test}
  v1 Node:
  - - spec: {podCIDRs: [192.0.2.0/24], providerID: a}
    - spec: {podCIDRs: [192.0.2.0/25], providerID: b, externalID: a}
    - spec: {}
  v1 Event:
  - - {involvedObject: *involved, series: {count: 2}}
    - {involvedObject: *involved, series: {}}
  v1 PersistentVolumeClaim:
  - - spec: {<<: *claim, dataSourceRef: *source}
    - spec: {<<: *claim, dataSourceRef: {}}
    - spec: {<<: *claim, dataSourceRef: *source, resources: {requests: {storage: '0'}}}
    - spec: {<<: *claim, dataSourceRef: *source, volumeName: a, storageClassName: a}
  v1 PersistentVolume:
  - - spec: &classed {capacity: *capacity, accessModes: *modes, csi: *csi, volumeAttributesClassName: a, nodeAffinity: {required: *nodes}}
    - spec: {<<: *classed, volumeAttributesClassName: null, nodeAffinity: null}
    - spec: {<<: *classed, csi: {<<: *csi, controllerExpandSecretRef: *secret}}
  resource.k8s.io/v1 DeviceTaintRule:
  - - spec: {taint: &taint {key: a, effect: NoSchedule, timeAdded: '2020-01-01T00:00:00Z'}}
    - spec: {taint: {<<: *taint, effect: NoExecute}}
    - spec: {taint: {key: a, effect: None}}
