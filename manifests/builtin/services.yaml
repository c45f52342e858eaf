# New Services: allocation, validation and warnings.
apiVersion: v1
kind: Service
metadata: {name: 1st}
spec: {ports: [{port: 80}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}}
---
apiVersion: v1
kind: Service
metadata: {name: close}
spec: {ports: [{port: 80}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}, trafficDistribution: PreferClose}
---
apiVersion: v1
kind: Service
metadata: {name: same-zone}
spec: {ports: [{port: 80}], trafficDistribution: PreferSameZone}
---
apiVersion: v1
kind: Service
metadata: {name: ports, annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}}
spec:
  ports:
  - {port: 0, protocol: ICMP, targetPort: a--b, appProtocol: a b}
  - {name: a, port: 80, nodePort: 30001}
  - {name: a, port: 81, nodePort: 30001, targetPort: 70000}
  selector: {a b: c}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}
  loadBalancerSourceRanges: [10.0.0.0/8, x]
  loadBalancerClass: a
  allocateLoadBalancerNodePorts: true
  externalTrafficPolicy: Local
  internalTrafficPolicy: Other
  healthCheckNodePort: 30002
---
apiVersion: v1
kind: Service
metadata: {name: distribution}
spec: {ports: [{port: 80}], trafficDistribution: Other}
---
apiVersion: v1
kind: Service
metadata: {name: type}
spec: {type: Other, sessionAffinity: Other, externalIPs: [x, 0.0.0.0, 127.0.0.1, 169.254.0.1, 224.0.0.1, 'ff02::1']}
---
apiVersion: v1
kind: Service
metadata: {name: balancer, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: '10.0.0.1/8, x'}}
spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 10250}], loadBalancerClass: a b, externalTrafficPolicy: Other}
---
apiVersion: v1
kind: Service
metadata: {name: external-invalid}
spec: {type: ExternalName, externalName: A., clusterIP: None, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
---
apiVersion: v1
kind: Service
metadata: {name: external-empty}
spec: {type: ExternalName, externalName: .}
---
apiVersion: v1
kind: Service
metadata: {name: external, annotations: {service.kubernetes.io/topology-aware-hints: auto}}
spec: {type: ExternalName, externalName: example.com., externalIPs: [192.0.2.1], internalTrafficPolicy: Local}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, externalIPs: [192.0.2.1], loadBalancerIP: 010.0.0.1, sessionAffinity: ClientIP, externalName: a}
---
apiVersion: v1
kind: Service
metadata: {name: forms}
spec:
  type: LoadBalancer
  ports: [{port: 80}]
  externalIPs: ['2001:DB8::1']
  loadBalancerIP: x
  loadBalancerSourceRanges: ['2001:DB8::/64', ' 10.0.0.0/8']
---
apiVersion: v1
kind: Service
metadata: {name: sloppy}
spec: {type: LoadBalancer, ports: [{port: 80}], externalIPs: [010.0.0.1, '::ffff:1.2.3.4'], loadBalancerSourceRanges: [10.0.0.1/8, 010.0.0.0/8]}
---
apiVersion: v1
kind: Service
metadata: {name: ips-a}
spec: {clusterIP: None, clusterIPs: [None, x, 10.96.0.9], ipFamilies: [IPv5, IPv5], ipFamilyPolicy: Other}
---
apiVersion: v1
kind: Service
metadata: {name: ips-b}
spec: {clusterIP: 10.96.0.8, clusterIPs: [10.96.0.9, 10.96.0.10], ipFamilies: [IPv6]}
---
apiVersion: v1
kind: Service
metadata: {name: ips-c}
spec: {clusterIPs: ['fd00::1'], ipFamilies: [IPv4]}
---
apiVersion: v1
kind: Service
metadata: {name: ips-d}
spec: {clusterIP: 10.96.0.9, clusterIPs: [10.96.0.9, 'fd00::1'], ipFamilies: [IPv4, IPv6]}
---
apiVersion: v1
kind: Service
metadata: {name: owner}
spec:
  type: LoadBalancer
  ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, protocol: UDP}]
  externalTrafficPolicy: Local
  healthCheckNodePort: 30054
---
apiVersion: v1
kind: Service
metadata: {name: port-in-use, namespace: kube-public}
spec: {type: NodePort, ports: [{port: 80, nodePort: 30054}]}
---
apiVersion: v1
kind: Service
metadata: {name: port-repeated}
spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30055}, {name: b, port: 81, nodePort: 30055}]}
---
apiVersion: v1
kind: Service
metadata: {name: health-port-in-use}
spec: {type: LoadBalancer, ports: [{port: 80}], externalTrafficPolicy: Local, healthCheckNodePort: 30053}
---
apiVersion: v1
kind: Service
metadata: {name: port-out-of-range}
spec: {type: NodePort, ports: [{port: 80, nodePort: 8080}]}
