# Objects that violate rules on combinations of fields, which random mutations rarely reach. Each is mutated further.
# `«a×3»` is `aaa`, as in the dictionary.
faults:
  v1 Pod:
  - metadata: {annotations: {kubernetes.io/config.mirror: a, container.apparmor.security.beta.kubernetes.io/z: a}}
    spec:
      containers: *containers
      resourceClaims: [{name: a, resourceClaimName: a}]
      volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 4294967297}}]}}]
  - metadata:
      annotations:
        seccomp.security.alpha.kubernetes.io/pod: localhost/b
        container.seccomp.security.alpha.kubernetes.io/a: unconfined
        container.apparmor.security.beta.kubernetes.io/a: localhost/b
    spec:
      securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}, appArmorProfile: {type: '', localhostProfile: a}}
      containers:
      - {name: a, image: a, securityContext: {seccompProfile: {type: RuntimeDefault, localhostProfile: a}, appArmorProfile: {type: Localhost, localhostProfile: ' a'}}}
      - {name: b, image: a, securityContext: {seccompProfile: {type: Localhost}, appArmorProfile: {type: Unconfined, localhostProfile: a}}}
      - {name: c, image: a, securityContext: {seccompProfile: {type: ''}, appArmorProfile: {type: Localhost}}}
  - spec:
      hostUsers: false
      hostPID: true
      hostNetwork: true
      shareProcessNamespace: true
      hostnameOverride: a
      nodeName: a
      schedulingGates: [{name: a}]
      securityContext: {sysctls: [{name: net.a, value: a}, {name: A, value: a}]}
      containers:
      - name: a
        image: a
        ports: [{containerPort: 80, hostPort: 81}]
        securityContext: {privileged: true, allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}
  - spec:
      containers:
      - name: a
        image: a
        securityContext: {procMount: Unmasked}
        volumeMounts:
        - {name: a, mountPath: /a, subPath: a, subPathExpr: a, mountPropagation: Bidirectional, recursiveReadOnly: Enabled}
        volumeDevices: [{name: a, devicePath: /a}, {name: a, devicePath: /../a}]
      volumes: [{name: a, emptyDir: {}}]
  - metadata: {name: a}
    spec:
      containers: *containers
      volumes:
      - {name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {dataSource: *source, dataSourceRef: {kind: A, name: a, namespace: a}}}}}
      - {name: b, persistentVolumeClaim: {claimName: a-a}}
      - {name: c, emptyDir: {sizeLimit: '-1'}}
      - {name: d, flocker: {datasetName: a/b, datasetUUID: a}}
      - {name: e, fc: {targetWWNs: [a], wwids: [a]}}
      - {name: f, quobyte: {<<: *quobyte, tenant: «a×65»}}
      - {name: g, flexVolume: {driver: a, options: {kubernetes.io/a: a}}}
      - {name: h, iscsi: {<<: *iscsi, initiatorName: a, targetPortal: «a×64»}}
      - {name: i, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}, resourceFieldRef: {resource: limits.cpu}}]}}
  - spec:
      containers: *containers
      volumes:
      - name: a
        projected:
          sources:
          - clusterTrustBundle: {name: a, signerName: example.test/a, path: a}
          - clusterTrustBundle: {name: '', labelSelector: {}, path: a}
          - clusterTrustBundle: {name: 'example.test:a:A', path: b}
          - clusterTrustBundle: {signerName: '', path: c}
          - podCertificate: {signerName: kubernetes.io/a, keyType: ED25519, maxExpirationSeconds: 86401, userAnnotations: {a: a}}
          - podCertificate: {signerName: example.test/a, keyType: ED25519, maxExpirationSeconds: 1, keyPath: d}
          - {secret: {name: a}, serviceAccountToken: {path: e, user: -1}}
      - {name: b, configMap: {name: a}, downwardAPI: {defaultUser: -1}}
  - spec:
      dnsPolicy: None
      dnsConfig: {nameservers: [a], searches: [«a.×126»a, «b.×126»a, «c.×126»a, «d.×126»a, «e.×126»a, «f.×126»a, «g.×126»a, «h.×126»a, «i.×126»a, _a_]}
      containers:
      - name: a
        image: a
        env:
        - {name: A, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}
        - {name: B, value: a, valueFrom: {fieldRef: {fieldPath: "metadata.name['a']"}}}
        - {name: C, valueFrom: {resourceFieldRef: {resource: limits.ephemeral-storage, divisor: '2'}}}
        - {name: é, valueFrom: {fieldRef: {apiVersion: v2, fieldPath: metadata.name}}}
      volumes: [{name: a, configMap: {name: a}}]
  - spec:
      os: {name: linux}
      securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpec: '', runAsUserName: ''}}
      containers:
      - {name: a, image: a, securityContext: {windowsOptions: {hostProcess: false, runAsUserName: "a\nb"}}}
      - {name: b, image: a, securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}}}
      - {name: c, image: a, securityContext: {windowsOptions: {runAsUserName: '«a×257»\'}}}
      - {name: d, image: a, securityContext: {windowsOptions: {runAsUserName: «.×105»}}}
      - {name: e, image: a, securityContext: {windowsOptions: {runAsUserName: 'a:b'}}}
  - spec:
      os: {name: windows}
      hostPID: true
      resources: {limits: {cpu: '1'}}
      containers: [{name: a, image: a, securityContext: {windowsOptions: {gmsaCredentialSpec: «a×65537»}}}]
  - spec:
      resources: {limits: {cpu: '1'}, requests: {cpu: '1'}, claims: [{name: a}]}
      resourceClaims: [{name: b, resourceClaimName: a, resourceClaimTemplateName: a}]
      containers:
      - {name: a, image: a, resources: {limits: {cpu: '2', requests.example.test/a: '1', example.test/a: 1500m}}}
      - {name: b, image: a, resources: {requests: {hugepages-2Mi: 3Mi}}}
  - spec:
      restartPolicy: Never
      containers:
      - name: a
        image: a
        restartPolicyRules: [{action: Restart}]
        readinessProbe: {exec: {command: [a]}, grpc: {port: 80}, terminationGracePeriodSeconds: 1}
        livenessProbe: {httpGet: {port: -a--, httpHeaders: [{name: a b, value: a}]}}
        lifecycle: {preStop: {sleep: {seconds: 31}}, postStart: {sleep: {seconds: 0}}}
      initContainers:
      - {name: b, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
      - {name: c, image: a, restartPolicy: Always, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In}}]}
  - spec:
      containers: *containers
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 1, matchLabelKeys: [a]}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt}], matchFields: [{key: a, operator: In}]}]
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: a
            labelSelector: {matchLabels: {a: a}, matchExpressions: [{key: a, operator: Exists}]}
            matchLabelKeys: [a]
            mismatchLabelKeys: [a]
  - spec: {dnsPolicy: None, dnsConfig: {}, os: {name: ''}, containers: *containers}
  - spec:
      terminationGracePeriodSeconds: -1
      containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]
  apps/v1 Deployment:
  - metadata: {annotations: {deprecated.deployment.rollback.to: '-1'}}
    spec: {selector: {}, template: *template, minReadySeconds: 600, strategy: {type: Recreate, rollingUpdate: {}}}
  - spec: {selector: *selector, template: *template, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}
  - {metadata: {annotations: {deprecated.deployment.rollback.to: a}}, spec: {selector: *selector, template: *template}}
  apps/v1 DaemonSet:
  - spec: {selector: *selector, template: *template, updateStrategy: {rollingUpdate: {maxSurge: 101%}}}
  - spec: {selector: *selector, template: *template, updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}
  apps/v1 StatefulSet:
  - spec: {selector: *selector, template: *template, podManagementPolicy: a, updateStrategy: {type: OnDelete, rollingUpdate: {}}}
  - spec: {selector: *selector, template: *template, revisionHistoryLimit: -1}
  apps/v1 ControllerRevision: [{revision: 1, data: [a]}]
  batch/v1 Job:
  - spec: {<<: *indexed-job, completions: 100001, parallelism: 10001, maxFailedIndexes: null}
  - spec: {template: *job-template, completionMode: Indexed, completions: 100001, parallelism: 10001}
  - metadata: {name: «a×63»}
    spec:
      <<: *indexed-job
      maxFailedIndexes: 4
      selector: *selector
      successPolicy:
        rules:
        - {}
        - {succeededIndexes: '0', succeededCount: 4}
        - {succeededIndexes: '9'}
        - {succeededIndexes: a}
        - {succeededIndexes: 0-1-2}
        - {succeededIndexes: '1,0'}
  - spec:
      template: {spec: {<<: *pod, restartPolicy: OnFailure}}
      podFailurePolicy:
        rules:
        - {action: FailIndex, onExitCodes: {containerName: z, operator: In, values: [1, 0]}, onPodConditions: [{type: a}]}
        - {action: '', onExitCodes: {operator: In, values: []}}
  batch/v1 CronJob:
  - spec: {schedule: '1-2-3 * * * *', timeZone: '', jobTemplate: {spec: *job}}
  - spec: {schedule: '1/2/3 * * * *', timeZone: Local, jobTemplate: {spec: *job}}
  - spec: {schedule: '* * 0 * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '5-1 * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '60 * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '*/0 * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '*/-1 * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: 'a * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: '@every a', jobTemplate: {spec: *job}}
  - spec: {schedule: 'TZ=../a * * * * *', jobTemplate: {spec: *job}}
  - spec: {schedule: TZ=UTC, jobTemplate: {spec: *job}}
  v1 Service:
  - spec: {ports: *ports, clusterIP: None, clusterIPs: [None, 10.0.0.20, 10.0.0.21]}
  - spec: {ports: *ports, clusterIP: 10.0.0.20, clusterIPs: [10.0.0.21, 10.0.0.20], ipFamilies: [IPv6]}
  - spec: {ports: *ports, ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack}
  - metadata: {annotations: {service.kubernetes.io/topology-aware-hints: a, service.kubernetes.io/topology-mode: b}}
    spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 10250}], loadBalancerSourceRanges: [a]}
  - spec: {type: LoadBalancer, ports: *ports, externalTrafficPolicy: Local, healthCheckNodePort: 1}
  - spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30001}, {name: b, port: 81, nodePort: 30001}]}
  - spec: {type: LoadBalancer, ports: *ports, loadBalancerSourceRanges: [192.0.2.1/24, 192.0.02.0/24, '::ffff:192.0.2.0/120', '2001:DB8::/64']}
  v1 ConfigMap: [{data: {a: a, ..a: a}, binaryData: {a: YQ==}}]
  v1 Secret:
  - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '[]'}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: *anchor, tls.key: *anchor}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: *anchor, tls.key: &other-block "-----BEGIN A-----\nYQ==\n-----END A-----"}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: *anchor, tls.key: &key-block "-----BEGIN A PRIVATE KEY-----\nYQ==\n-----END A PRIVATE KEY-----"}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----", tls.key: *key-block}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: *key-block, tls.key: a}}
  - {type: kubernetes.io/tls, stringData: {tls.crt: *other-block, tls.key: a}}
  v1 Endpoints:
  - subsets: [{addresses: [{ip: 0.0.0.0}, {ip: 127.0.0.1}, {ip: 169.254.0.1}, {ip: 224.0.0.1}, {ip: 192.0.02.1}, {ip: '::ffff:192.0.2.1'}]}]
  v1 LimitRange:
  - metadata: {namespace: limits}
    spec:
      limits:
      - {type: Container, min: {cpu: '1'}, max: {cpu: '2'}, maxLimitRequestRatio: {cpu: '3', memory: 100m}, default: {example.test/a: '2'}, defaultRequest: {example.test/a: '1'}}
      - {type: Pod, default: {cpu: '1'}}
  v1 ResourceQuota:
  - metadata: {namespace: limits}
    spec:
      hard: {storage: '1', cpu: '1'}
      scopes: [BestEffort, NotBestEffort]
      scopeSelector: {matchExpressions: [{scopeName: Terminating, operator: In}, {scopeName: BestEffort, operator: Exists, values: [a]}]}
  v1 Node:
  - metadata: {annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods":[{"podSignature":{"podController":{"controller":false}}}]}'}}
    spec: {podCIDRs: [192.0.2.0/24, a], taints: [{key: a, effect: NoSchedule}, {key: a, value: a, effect: NoSchedule}]}
    status: {declaredFeatures: [b, «A×254»]}
  v1 PersistentVolumeClaim:
  - spec: {<<: *claim, accessModes: [ReadWriteOncePod, ReadWriteOnce], dataSource: *source, dataSourceRef: {kind: A, name: a}}
  - spec: {<<: *claim, resources: {requests: {storage: 1500m}}}
  v1 PersistentVolume:
  - spec: {capacity: {storage: '-1'}, accessModes: *modes, hostPath: {path: /}, persistentVolumeReclaimPolicy: Recycle, volumeAttributesClassName: '', nodeAffinity: {}}
  - spec: {capacity: *capacity, accessModes: *modes, glusterfs: {endpoints: a, path: a, endpointsNamespace: ''}}
  storage.k8s.io/v1 VolumeAttachment:
  - spec: {attacher: a, nodeName: a, source: {inlineVolumeSpec: {capacity: *capacity, volumeMode: Block, persistentVolumeReclaimPolicy: Delete}}}
  storage.k8s.io/v1 StorageClass: [{provisioner: a, parameters: {'': a}}]
  storage.k8s.io/v1 CSIDriver: [{spec: {serviceAccountTokenInSecrets: true, nodeAllocatableUpdatePeriodSeconds: 1}}]
  storage.k8s.io/v1 CSINode: [{spec: {drivers: [{name: a, nodeID: «a×257»}]}}]
  scheduling.k8s.io/v1 PriorityClass: [{value: 1000000001}, {metadata: {name: system-a}, value: 1}]
  autoscaling/v2 HorizontalPodAutoscaler:
  - spec:
      scaleTargetRef: {kind: Deployment, name: a}
      minReplicas: 0
      maxReplicas: -1
      behavior: {scaleUp: {stabilizationWindowSeconds: -1, policies: []}}
      metrics:
      - {type: Resource, resource: {name: '', target: {<<: *utilization, averageValue: '1'}}, containerResource: {name: cpu, container: a, target: *utilization}}
      - {type: ContainerResource, containerResource: {name: cpu, container: '', target: {type: ''}}}
      - {type: Pods, pods: {metric: {name: ''}, target: *utilization}}
  - spec:
      scaleTargetRef: *target
      maxReplicas: 0
      metrics:
      - {type: External, external: {metric: {name: a}, target: {<<: *average, value: '0'}}}
      - {type: External, external: {metric: {name: a}, target: *utilization}}
      - {type: Object, object: {metric: {name: a}, describedObject: *target, target: *utilization}}
  networking.k8s.io/v1 Ingress:
  - metadata: {annotations: {kubernetes.io/ingress.class: b}}
    spec:
      ingressClassName: a
      defaultBackend: {resource: {kind: A, name: a}, service: {name: a}}
      rules:
      - {host: 192.0.2.1, http: {paths: [{path: //a/.., pathType: Exact, backend: {service: {name: a, port: {name: a, number: 80}}}}]}}
      - {host: 'a.*.test', http: {paths: [{backend: {}}]}}
  networking.k8s.io/v1 IngressClass:
  - spec: {controller: example.test/a b, parameters: {kind: A, name: a, namespace: a}}
  networking.k8s.io/v1 NetworkPolicy:
  - spec:
      policyTypes: [Ingress, Egress, Ingress]
      ingress:
      - ports: [{endPort: 1}, {port: 2, endPort: 1}, {port: a, endPort: 1}]
        from: [{ipBlock: {cidr: 192.0.2.0/25, except: [192.0.2.0/24, a]}, podSelector: {}}]
  networking.k8s.io/v1 ServiceCIDR: [{spec: {cidrs: ['2001:DB8::/64', '2001:db8:1::/64']}}]
  rbac.authorization.k8s.io/v1 Role: [{rules: [{verbs: [get], resources: [pods], nonResourceURLs: [/a]}]}]
  admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration:
  - webhooks:
    - name: a.test
      admissionReviewVersions: [v2]
      timeoutSeconds: 31
      clientConfig: {}
      rules: [{operations: ['*', CREATE], apiGroups: ['*', a], apiVersions: [v1], resources: ['*/*', '*', pods/*, pods/a, pods]}]
  - webhooks:
    - name: a.example.test
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {url: 'https://a.example.test'}
      rules: [{operations: [CREATE], apiGroups: [authentication.k8s.io], apiVersions: [v1], resources: [tokenreviews]}]
  admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy:
  - spec:
      matchConstraints: {resourceRules: *rules}
      paramKind: {apiVersion: a/, kind: a b}
      variables: [{name: a-b, expression: ''}, {name: ' ', expression: 'true'}]
      validations: [{expression: 'true', message: ' '}, {expression: 'true', message: "a\nb", messageExpression: ' '}]
      auditAnnotations: [{key: a, valueExpression: ''}, {key: b, valueExpression: «a×5121»}]
  - {metadata: {name: a.static.k8s.io}, spec: {paramKind: {apiVersion: a/b/c, kind: A}}}
  admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding:
  - spec: {policyName: a, validationActions: [Deny, Warn], paramRef: {<<: *parameter, selector: {}}}
  admissionregistration.k8s.io/v1 MutatingAdmissionPolicy:
  - spec: {mutations: [{patchType: JSONPatch, applyConfiguration: {expression: 'Object{}'}}]}
  apiregistration.k8s.io/v1 APIService:
  - metadata: {name: v1.example.test}
    spec: {version: v2, groupPriorityMinimum: 0, versionPriority: 1, caBundle: YQ==, insecureSkipTLSVerify: true}
  - metadata: {name: v1.example.test}
    spec: {group: example.test, version: v1, caBundle: YQ==, insecureSkipTLSVerify: true, service: {name: a, namespace: a, port: 0}}
  certificates.k8s.io/v1 CertificateSigningRequest:
  - spec: {request: *request, signerName: kubernetes.io/legacy-unknown, usages: [a, a], expirationSeconds: 1}
  certificates.k8s.io/v1 ClusterTrustBundle:
  - {metadata: {name: 'a:b'}, spec: {trustBundle: *other-block}}
  flowcontrol.apiserver.k8s.io/v1 FlowSchema:
  - spec:
      matchingPrecedence: 1
      priorityLevelConfiguration: {name: a}
      rules:
      - subjects: [{kind: User, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: a, namespace: ''}}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: ['', a, /a b, //a, /*/a]}]
  flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration: &level-faults
  - spec: {type: Exempt, exempt: {nominalConcurrencyShares: -1}, limited: {limitResponse: {type: Reject}}}
  - spec: {type: Limited, exempt: {}, limited: {borrowingLimitPercent: -1, limitResponse: {type: Reject, queuing: {}}}}
  - metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ''}}
    spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Queue, queuing: {queues: 64, handSize: 60}}}}
  - spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 1}}}}
  flowcontrol.apiserver.k8s.io/v1beta3 PriorityLevelConfiguration: *level-faults
  resource.k8s.io/v1 DeviceClass:
  - spec:
      extendedResourceName: requests.kubernetes.io/a
      config: [{opaque: {<<: *opaque, parameters: [a]}}]
      selectors:
      - cel: {expression: 'dyn(true)'}
      - cel: {expression: 'device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.attributes.all(d, true))))'}
  resource.k8s.io/v1 ResourceClaim:
  - spec:
      devices:
        requests:
        - {name: a, exactly: {deviceClassName: a, adminAccess: true, allocationMode: All, count: 1, tolerations: [{operator: Exists, value: a}]}}
        - {name: b, firstAvailable: [{name: a, deviceClassName: a}, {name: a, deviceClassName: a}]}
        - {name: b, exactly: {deviceClassName: a}}
        constraints: [{requests: [b/a], matchAttribute: /}, {distinctAttribute: a}]
  resource.k8s.io/v1 ResourceSlice:
  - spec:
      driver: a.example.test
      pool: *pool
      allNodes: true
      devices:
      - name: a
        allowMultipleAllocations: true
        capacity:
          a: {value: '4', requestPolicy: {default: '1', validRange: {min: '6', max: '5', step: '2'}}}
          b: {value: '4', requestPolicy: {default: '3', validRange: {min: 100n, max: '2'}}}
          c: {value: '4', requestPolicy: {default: '2', validValues: ['5', '1']}}
          d: {value: '4', requestPolicy: {validValues: ['1']}}
          e: {value: '4', requestPolicy: {validValues: ['1'], validRange: {}}}
          f: {value: '4', requestPolicy: {default: '-1', validRange: {min: '-1', max: 10E, step: '1'}}}
  - spec:
      driver: a.example.test
      pool: *pool
      nodeName: ''
      perDeviceNodeSelection: true
      devices:
      - name: a
        attributes: {/: {version: a}, a: {int: 1, bool: true}, «a×97»: {}}
        bindingConditions: [a]
        bindingFailureConditions: [a]
