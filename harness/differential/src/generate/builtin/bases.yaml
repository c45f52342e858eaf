# Valid objects of each built-in kind. They hold the combinations of fields that random extensions rarely produce.
# An object has a name only if its kind restricts names.
bases:
- apiVersion: v1
  kind: Pod
  weight: 30
  objects:
  - spec: &pod {containers: &containers [{name: a, image: a}]}
  - spec: &volumes
      containers:
      - {name: a, image: a, volumeMounts: [{name: a, mountPath: /a, readOnly: true}], volumeDevices: [{name: b, devicePath: /b}]}
      volumes:
      - {name: a, configMap: {name: a, items: [{key: a, path: a}]}}
      - {name: b, persistentVolumeClaim: {claimName: a}}
      - {name: c, ephemeral: {volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
  - spec:
      serviceAccountName: a
      containers: *containers
      volumes:
      - name: a
        projected:
          sources:
          - serviceAccountToken: {path: a}
          - secret: {name: a, items: [{key: a, path: b}]}
          - configMap: {name: a, items: [{key: a, path: c}]}
          - downwardAPI: {items: [{path: d, fieldRef: {fieldPath: metadata.name}}, {path: e, resourceFieldRef: {containerName: a, resource: limits.cpu}}]}
          - clusterTrustBundle: {name: a, path: f}
          - clusterTrustBundle: {signerName: example.test/a, path: g}
  - spec:
      containers: *containers
      volumes:
      - {name: a, iscsi: &iscsi {targetPortal: 'a.test:1', iqn: 'iqn.2001-04.test.example:a', lun: 1}}
      - {name: b, fc: &fc {targetWWNs: [a], lun: 1}}
      - {name: c, azureDisk: &azure {diskName: a, diskURI: 'https://a.example.test/a.vhd'}}
      - {name: d, flocker: {datasetName: a}}
      - {name: e, quobyte: &quobyte {registry: 'a.test:1', volume: a}}
      - {name: f, flexVolume: &flex {driver: a, options: {a: a}}}
      - {name: g, csi: {driver: a, nodePublishSecretRef: {name: a}}}
  - spec:
      containers:
      - name: a
        image: a
        ports: [{name: a, containerPort: 80, hostPort: 80}]
        livenessProbe: {httpGet: {port: 80}}
        readinessProbe: {tcpSocket: {port: a}}
        startupProbe: {grpc: {port: 80}}
        lifecycle: {preStop: {sleep: {seconds: 1}}, postStart: {exec: {command: [a]}}}
      initContainers: [{name: b, image: a, restartPolicy: Always}, {name: c, image: a}]
      hostNetwork: true
  - spec:
      containers:
      - name: a
        image: a
        env:
        - {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: C, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}}
        - {name: D, valueFrom: {secretKeyRef: {name: a, key: a}}}
        envFrom: [{configMapRef: {name: a}}]
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [a.example.test], options: [{name: a}]}
      hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
  - spec: &resources
      containers:
      - name: a
        image: a
        resources:
          limits: {cpu: '2', memory: 1Gi, hugepages-2Mi: 4Mi, example.test/a: '1'}
          requests: {cpu: '1', example.test/a: '1'}
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
      restartPolicy: Never
  - spec:
      containers: [{name: a, image: a, resources: {limits: {cpu: '1'}, claims: [{name: a}]}}]
      resources: {limits: {cpu: '2', memory: 1Gi}, requests: {cpu: '1'}}
      resourceClaims: [{name: a, resourceClaimName: a}]
  - spec: &scheduling
      containers: *containers
      schedulingGates: [{name: a}]
      nodeSelector: {a: a}
      activeDeadlineSeconds: 10
      tolerations: &tolerations [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 1}, {key: b, value: a}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: &nodes
            nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}], matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
  - metadata: {labels: {a: a, b: b}}
    spec:
      containers: *containers
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: &selector {matchLabels: {app: a}}, matchLabelKeys: [a]}]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: *selector, matchLabelKeys: [a], mismatchLabelKeys: [b]}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: a, labelSelector: *selector}}]
  - metadata:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/a, container.apparmor.security.beta.kubernetes.io/a: localhost/a}
    spec:
      os: {name: linux}
      securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}, sysctls: [{name: net.ipv4.ip_forward, value: '1'}]}
      containers:
      - name: a
        image: a
        securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [NET_ADMIN]}, appArmorProfile: {type: Localhost, localhostProfile: a}}
  - spec:
      os: {name: windows}
      hostNetwork: true
      securityContext: {windowsOptions: {hostProcess: true, runAsUserName: a}}
      containers: [{name: a, image: a, securityContext: {windowsOptions: {hostProcess: true}}}]
  - spec:
      hostUsers: false
      hostnameOverride: a
      containers:
      - name: a
        image: a
        securityContext: {procMount: Unmasked}
        restartPolicy: Never
        restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
        env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}]
        volumeMounts: [{name: b, mountPath: /b}]
      volumes: [{name: a, emptyDir: {}}, {name: b, image: {reference: a}}]
  - spec:
      containers: *containers
      volumes:
      - {name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}
      - {name: b, projected: {sources: [{podCertificate: {signerName: example.test/a, keyType: ED25519, keyPath: a, userAnnotations: {example.test/a: a}}}]}}
  # Valid, with warnings.
  - metadata:
      annotations: {scheduler.alpha.kubernetes.io/critical-pod: '', security.alpha.kubernetes.io/sysctls: a, seccomp.security.alpha.kubernetes.io/pod: unconfined}
    spec:
      containers:
      - name: a
        image: a
        env: [{name: A, value: a}]
        ports: [{name: a, containerPort: 80, hostIP: 192.0.2.1}]
        resources: {limits: {memory: 1500m}}
      - {name: b, image: a, ports: [{name: a, containerPort: 80}]}
      imagePullSecrets: [{name: ''}]
      hostAliases: [{ip: '2001:DB8:0::1'}]
      nodeSelector: &deprecated-labels
        beta.kubernetes.io/arch: a
        beta.kubernetes.io/os: a
        beta.kubernetes.io/instance-type: a
        failure-domain.beta.kubernetes.io/region: a
        failure-domain.beta.kubernetes.io/zone: a
        app.kubernetes.io/created-by: a
        scheduler.alpha.kubernetes.io/preferAvoidPods: a
        node-role.kubernetes.io/master: a
      volumes:
      - {name: a, gitRepo: {repository: a}}
      - {name: b, secret: {secretName: a, items: [{key: a, path: a}, {key: a, path: a/b}]}}
      - {name: c, projected: {sources: [{}, {configMap: {name: a, items: [{key: a, path: a}, {key: a, path: a/b}]}}]}}
  - metadata: {annotations: {kubernetes.io/config.mirror: a}}
    spec: {nodeName: a, containers: *containers}
- apiVersion: v1
  kind: PodTemplate
  weight: 1
  objects: [{template: &template {metadata: {labels: {app: a}}, spec: *pod}}, {template: {spec: *volumes}}, {template: {spec: *scheduling}}]
- apiVersion: v1
  kind: ReplicationController
  weight: 1
  objects: [{spec: {selector: {app: a}, template: *template}}]
- apiVersion: apps/v1
  kind: Deployment
  weight: 3
  objects:
  - spec: {selector: *selector, template: *template}
  - spec: {selector: *selector, template: *template, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  weight: 1
  objects: [{spec: {selector: *selector, template: *template}}]
- apiVersion: apps/v1
  kind: DaemonSet
  weight: 2
  objects: [{spec: {selector: *selector, template: *template, updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}}]
- apiVersion: apps/v1
  kind: StatefulSet
  weight: 3
  objects:
  - spec: {selector: *selector, template: *template, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}
  - spec: {selector: *selector, template: *template, serviceName: a, volumeClaimTemplates: [{metadata: {name: a}, spec: *claim}]}
- apiVersion: apps/v1
  kind: ControllerRevision
  weight: 1
  objects: [{revision: 1, data: {a: 1}}]
- apiVersion: batch/v1
  kind: Job
  weight: 6
  objects:
  - spec: &job {template: &job-template {metadata: {labels: {app: a}}, spec: {restartPolicy: Never, containers: *containers}}}
  - spec: {manualSelector: true, selector: *selector, suspend: true, template: {metadata: {labels: {app: a}}, spec: *resources}}
  - spec: &indexed-job
      template: *job-template
      completionMode: Indexed
      completions: 3
      parallelism: 3
      backoffLimitPerIndex: 1
      maxFailedIndexes: 1
      successPolicy: {rules: [{succeededIndexes: 0-1, succeededCount: 1}]}
  - spec:
      template: *job-template
      podFailurePolicy:
        rules:
        - {action: FailJob, onExitCodes: {containerName: a, operator: In, values: [1, 2]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
- apiVersion: batch/v1
  kind: CronJob
  weight: 3
  objects:
  - spec: {schedule: '* * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '@daily', timeZone: UTC, jobTemplate: {spec: *indexed-job}}
- apiVersion: v1
  kind: Service
  weight: 7
  objects:
  - spec: {ports: &ports [{name: a, port: 80}], selector: {a: a}}
  - spec: {clusterIP: None}
  - spec: {ports: *ports, clusterIP: 10.0.0.20, clusterIPs: [10.0.0.20], ipFamilies: [IPv4], externalIPs: [192.0.2.1]}
  - spec: {ports: *ports, ipFamilyPolicy: PreferDualStack, sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 1}}}
  - spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30001}, {name: b, port: 81}]}
  - spec: {type: LoadBalancer, ports: *ports, externalTrafficPolicy: Local, loadBalancerClass: a, loadBalancerSourceRanges: [192.0.2.0/24]}
  - spec: {type: ExternalName, externalName: a.example.test}
  - spec: {type: ExternalName, externalName: a.example.test, externalIPs: [192.0.2.1]}
  - spec: {clusterIP: None, loadBalancerIP: '2001:DB8:0::1', externalName: a, trafficDistribution: PreferClose}
  - spec: {ports: *ports, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4], loadBalancerIP: 192.0.02.1}
- apiVersion: v1
  kind: ConfigMap
  weight: 1
  objects: [{data: {a: a}, binaryData: {b: YQ==}}, {immutable: true, data: {a: a}}]
- apiVersion: v1
  kind: Secret
  weight: 2
  objects:
  - {immutable: true, data: {a: YQ==}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: a}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----", tls.key: a}}
  - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}}
  - {type: kubernetes.io/dockercfg, data: {.dockercfg: e30=}}
  - {type: kubernetes.io/basic-auth, stringData: {username: a}}
  - {type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}
- {apiVersion: v1, kind: ServiceAccount, weight: 1, objects: [{secrets: [{name: a}]}]}
- {apiVersion: v1, kind: Namespace, weight: 1, objects: [{spec: {finalizers: [kubernetes]}}]}
- apiVersion: v1
  kind: Endpoints
  weight: 2
  objects: [{subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{name: a, port: 80}, {name: b, port: 81}]}]}]
- apiVersion: v1
  kind: Event
  weight: 2
  objects:
  - {involvedObject: &involved {kind: Pod, name: a, namespace: default}}
  - {involvedObject: *involved, eventTime: &time '2020-01-01T00:00:00.000000Z', reportingComponent: a, reportingInstance: a, action: a, reason: a}
- apiVersion: events.k8s.io/v1
  kind: Event
  weight: 2
  objects:
  - {regarding: *involved, eventTime: *time, reportingController: a, reportingInstance: a, action: a, reason: a, type: Normal, series: {count: 2, lastObservedTime: *time}}
# Admission plugins cache these two kinds beyond their deletion, so they have a namespace without other objects.
- apiVersion: v1
  kind: LimitRange
  weight: 2
  objects:
  - metadata: {namespace: limits}
    spec: {limits: [{type: Container, min: {cpu: '1'}, max: {cpu: '4'}, default: {cpu: '2'}, defaultRequest: {cpu: '2'}, maxLimitRequestRatio: {cpu: '2'}}]}
  - metadata: {namespace: limits}
    spec: {limits: [{type: Pod, max: {memory: 1Gi}}, {type: PersistentVolumeClaim, min: {storage: 1Gi}}]}
- apiVersion: v1
  kind: ResourceQuota
  weight: 2
  objects:
  - {metadata: {namespace: limits}, spec: {hard: {requests.cpu: '2', limits.cpu: '1'}}}
  - metadata: {namespace: limits}
    spec: {hard: {pods: '1'}, scopes: [BestEffort], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}
- apiVersion: v1
  kind: Node
  weight: 2
  objects:
  - spec: {podCIDRs: [192.0.2.0/24], providerID: a, taints: [{key: a, effect: NoSchedule}]}
  - {spec: {podCIDRs: [192.0.2.0/24, '2001:DB8::/64'], externalID: a}, status: {capacity: {cpu: '1'}, declaredFeatures: [A, B]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  weight: 3
  objects:
  - spec: *claim
  - spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, storageClassName: a, dataSource: &source {kind: PersistentVolumeClaim, name: a}, dataSourceRef: *source}
- apiVersion: v1
  kind: PersistentVolume
  weight: 6
  objects:
  - spec: {capacity: &capacity {storage: 1Gi}, accessModes: &modes [ReadWriteOnce], hostPath: {path: /a}}
  - spec: {capacity: *capacity, accessModes: *modes, local: {path: /a}, nodeAffinity: {required: *nodes}}
  - spec: {capacity: *capacity, accessModes: *modes, csi: &csi {driver: a, volumeHandle: a, nodeStageSecretRef: &secret {name: a, namespace: a}}}
  - spec: {capacity: *capacity, accessModes: *modes, iscsi: *iscsi}
  - metadata: {annotations: {volume.beta.kubernetes.io/mount-options: a}}
    spec: {capacity: *capacity, accessModes: *modes, persistentVolumeReclaimPolicy: Recycle, glusterfs: {endpoints: a, path: a, endpointsNamespace: a}}
  - spec: {capacity: *capacity, accessModes: *modes, azureFile: {secretName: a, shareName: a}}
  - spec: {capacity: *capacity, accessModes: *modes, fc: *fc}
  - spec: {capacity: *capacity, accessModes: *modes, azureDisk: *azure}
  - spec: {capacity: *capacity, accessModes: *modes, quobyte: *quobyte}
  - spec: {capacity: *capacity, accessModes: *modes, flexVolume: *flex}
  - spec: {capacity: *capacity, accessModes: *modes, storageos: {volumeName: a, secretRef: *secret}}
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  weight: 1
  objects: [{spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}}]
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  weight: 4
  objects:
  - spec:
      scaleTargetRef: *target
      maxReplicas: 3
      behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1}]}}
      metrics:
      - {type: Resource, resource: {name: cpu, target: &utilization {type: Utilization, averageUtilization: 1}}}
      - {type: ContainerResource, containerResource: {name: cpu, container: a, target: *utilization}}
  - spec:
      scaleTargetRef: *target
      maxReplicas: 3
      metrics:
      - {type: Pods, pods: {metric: {name: a}, target: &average {type: AverageValue, averageValue: '1'}}}
      - {type: Object, object: {metric: {name: a}, describedObject: *target, target: {type: Value, value: '1'}}}
      - {type: External, external: {metric: {name: a}, target: *average}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, weight: 1, objects: [{spec: {minAvailable: 1, selector: *selector}}]}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  weight: 3
  objects:
  - spec: {ingressClassName: a, defaultBackend: {resource: {kind: A, name: a}}}
  - spec:
      tls: [{hosts: [a.example.test], secretName: a}]
      rules: [{host: a.example.test, http: {paths: [{path: /a, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  weight: 1
  objects: [{spec: {controller: example.test/a, parameters: {kind: A, name: a, scope: Namespace, namespace: a}}}]
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  weight: 2
  objects:
  - spec:
      ingress: [{ports: [{port: 80, endPort: 81}], from: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/25]}}]}]
      egress: [{to: [{podSelector: *selector}]}]
- apiVersion: networking.k8s.io/v1
  kind: IPAddress
  weight: 1
  objects: [{metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}]
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, weight: 1, objects: [{spec: {cidrs: [192.0.2.0/24]}}]}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  weight: 2
  objects:
  - {addressType: IPv4, endpoints: [{addresses: [192.0.2.1], hints: {forZones: [{name: a}]}}], ports: *ports}
  - {addressType: IPv6, endpoints: [{addresses: ['2001:db8::1']}]}
  - {addressType: FQDN, endpoints: [{addresses: [a.example.test]}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, weight: 1, objects: [{rules: [{verbs: [get], apiGroups: [''], resources: [pods]}]}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  weight: 1
  objects: [{rules: [{verbs: [get], nonResourceURLs: [/a]}]}, {aggregationRule: {clusterRoleSelectors: [*selector]}}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  weight: 1
  objects: &bindings [{roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: ServiceAccount, name: a, namespace: a}, {kind: User, name: a}]}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, weight: 1, objects: *bindings}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, weight: 1, objects: [{spec: {holderIdentity: a}}]}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, weight: 1, objects: [{value: 1}]}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, weight: 1, objects: [{handler: a, scheduling: {tolerations: *tolerations}}]}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  weight: 1
  objects: [{provisioner: a, parameters: {a: a}, allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}]}]
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, weight: 1, objects: [{spec: {tokenRequests: [{audience: a}]}}]}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, weight: 1, objects: [{spec: {drivers: [{name: a, nodeID: a, topologyKeys: [a]}]}}]}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, weight: 1, objects: [{storageClassName: a}]}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, weight: 1, objects: [{driverName: a, parameters: {a: a}}]}
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  weight: 2
  objects:
  - spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
  - spec: {attacher: a, nodeName: a, source: {inlineVolumeSpec: {accessModes: *modes, csi: *csi}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  weight: 2
  objects: &webhooks
  - webhooks:
    - name: a.example.test
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {url: 'https://a.example.test'}
      rules: &rules [{operations: [CREATE], apiGroups: [example.test], apiVersions: [v1], resources: [pods]}]
  - webhooks:
    - name: a.example.test
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {service: {name: a, namespace: a, path: /a}}
      matchConditions: &conditions [{name: a, expression: 'true'}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, weight: 1, objects: *webhooks}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  weight: 2
  objects:
  - spec:
      matchConstraints: {resourceRules: *rules}
      paramKind: {apiVersion: v1, kind: ConfigMap}
      variables: *conditions
      validations: [{expression: 'true'}]
      auditAnnotations: [{key: a, valueExpression: "'a'"}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  weight: 1
  objects: [{spec: {policyName: a, validationActions: [Deny], paramRef: &parameter {name: a, parameterNotFoundAction: Deny}}}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicy
  weight: 1
  objects:
  - spec:
      matchConstraints: {resourceRules: *rules}
      reinvocationPolicy: Never
      mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: 'Object{}'}}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding, weight: 1, objects: [{spec: {policyName: a, paramRef: *parameter}}]}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  weight: 1
  objects:
  - metadata: {name: v1.example.test}
    spec: {group: example.test, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {name: a, namespace: a}}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  weight: 1
  objects:
  - spec: {request: &request LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBSzNpVDlRa1F6V2lvQUsxUFdpSS9aekFQQWI1QnREZHp5bHBGTTRYWjFsUm9BQXdCUVlESzJWd0EwRUFDUm9BbTZhYlF6Sk5zNTE3WGlIaUZXZVMyK2MwWkI1ZERtYzEvcnQ1RG54R0hVZnZkbVJ2S0wrMy9qL2tPZ0JMaWhuVm1JMUNMOTBBY0VqbEVBdTZCZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=, signerName: example.test/a, usages: [client auth]}
  - spec: {request: *request, signerName: kubernetes.io/kube-apiserver-client, usages: [client auth], expirationSeconds: 600}
- apiVersion: certificates.k8s.io/v1
  kind: ClusterTrustBundle
  weight: 1
  objects:
  - spec: {trustBundle: &anchor "-----BEGIN CERTIFICATE-----\nMIHbMIGOoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWEwIBcNMjcwMTA4MTQxNzE3WhgPMjEyNjEyMTUxNDE3MTdaMAwxCjAIBgNVBAMMAWEwKjAFBgMrZXADIQCt4k/UJEM1oqACtT1oiP2cwDwG+QbQ3c8paRTOF2dZUaMTMBEwDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXADQQBi7pqCiWW1cqj4ILFj7D/UkIwOiFdzJc0rwpoG8c3wXTbIPa0WtKXrhPr0rJvrwPA8YCXtF5hcHzf/cregmvcC\n-----END CERTIFICATE-----"}
  - {metadata: {name: 'example.test:a:a'}, spec: {signerName: example.test/a, trustBundle: *anchor}}
- apiVersion: certificates.k8s.io/v1
  kind: PodCertificateRequest
  weight: 1
  objects:
  - spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhAK3iT9QkQzWioAK1PWiI/ZzAPAb5BtDdzylpFM4XZ1lRoAAwBQYDK2VwA0EACRoAm6abQzJNs517XiHiFWeS2+c0ZB5dDmc1/rt5DnxGHUfvdmRvKL+3/j/kOgBLihnVmI1CL90AcEjlEAu6Bg==}
- {apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, weight: 1, objects: [{spec: {resource: {group: example.test, resource: a}}}]}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  weight: 2
  objects:
  - spec:
      priorityLevelConfiguration: {name: a}
      rules:
      - subjects: [{kind: User, user: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}]
        resourceRules: [{verbs: [get], apiGroups: [apps], resources: [pods], namespaces: [a]}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  weight: 1
  objects: &levels
  - spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 64, handSize: 8}}}}
  - spec: {type: Limited, limited: {nominalConcurrencyShares: 1, limitResponse: {type: Reject}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, weight: 1, objects: *levels}
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  weight: 1
  objects: [{spec: {selectors: &selectors [{cel: {expression: 'true'}}], config: [{opaque: &opaque {driver: a.example.test, parameters: {a: 1}}}]}}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  weight: 3
  objects:
  - spec: &devices
      devices:
        requests:
        - {name: a, exactly: {deviceClassName: a, selectors: *selectors}}
        - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
        constraints: [{requests: [a], matchAttribute: example.test/a}]
        config: [{requests: [b/a], opaque: *opaque}]
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, weight: 1, objects: [{spec: {spec: *devices}}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  weight: 4
  objects:
  - spec:
      driver: a.example.test
      pool: &pool {name: a, generation: 1, resourceSliceCount: 1}
      nodeName: a
      devices: [{name: a, attributes: {a: {version: 1.0.0}, b: {string: a}}, capacity: {c: {value: '1'}}}]
  - spec:
      driver: a.example.test
      pool: *pool
      allNodes: true
      devices:
      - name: a
        allowMultipleAllocations: true
        capacity: {a: {value: '4', requestPolicy: {default: '2', validRange: {min: '1', max: '4', step: '1'}}}, b: {value: '4', requestPolicy: {default: '1', validValues: ['1', '2']}}}
        bindingConditions: [a]
        bindingFailureConditions: [b]
  - spec:
      driver: A.example.test
      pool: *pool
      perDeviceNodeSelection: true
      devices: [{name: a, nodeName: a, taints: [{key: a, effect: NoSchedule}], consumesCounters: [{counterSet: a, counters: {a: {value: '1'}}}]}]
  - spec: {driver: a.example.test, pool: *pool, nodeSelector: *nodes, sharedCounters: [{name: a, counters: {a: {value: '1'}}}]}
- {apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, weight: 1, objects: [{spec: {taint: {key: a, effect: NoSchedule, timeAdded: '2020-01-01T00:00:00Z'}}}]}
