# Ingresses, IngressClasses, NetworkPolicies, IPAddresses and ServiceCIDRs, with updates.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: empty, annotations: {kubernetes.io/ingress.class: a}}
spec: {ingressClassName: A, tls: [{hosts: [A, a.*], secretName: A}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: rules}
spec:
  defaultBackend: {resource: {apiGroup: A}}
  rules:
  - {host: 10.0.0.1, http: {paths: []}}
  - host: '*'
    http:
      paths:
      - {}
      - {pathType: Other, backend: {service: {}, resource: {}}}
      - {pathType: Prefix, path: a//./%2f/.., backend: {service: {name: 1st, port: {name: a, number: 1}}}}
      - {pathType: ImplementationSpecific, path: a, backend: {service: {port: {name: '1'}}}}
      - {pathType: Exact, path: /, backend: {service: {name: a, port: {number: 70000}}}}
      - {pathType: Exact, path: /, backend: {service: {name: a}}}
      - {pathType: Exact, path: /, backend: {resource: {kind: ., name: a/b}}}
      - {pathType: Exact, path: /}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}
spec: {rules: [{host: '*.example.com'}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}
spec: {ingressClassName: b, rules: [{host: example.com}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: empty}
spec: {parameters: {namespace: a}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: path}
spec: {controller: A/a b, parameters: {kind: a, name: a, scope: Namespace}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: a}
spec: {controller: example.com/a}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: a}
spec: {controller: a, parameters: {kind: a, name: a, scope: Other}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: invalid}
spec:
  policyTypes: [Other]
  ingress:
  - ports: [{protocol: ICMP, endPort: 1}, {port: 80, endPort: 0}, {port: A, endPort: 1}]
    from: [{}, {ipBlock: {}, podSelector: {matchLabels: {a b: c}}}, {ipBlock: {cidr: x}}]
  egress:
  - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8, x, 11.0.0.0/16]}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: host-bits}
spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8, except: [010.1.0.0/16]}}]}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
spec: {egress: [{ports: [{port: 80}]}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
spec: {policyTypes: [Ingress, Egress, Ingress]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: '2001:DB8::1'}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: x}
spec: {parentRef: {group: A, namespace: a/b}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.1}
spec: {parentRef: {resource: a, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.1}
spec: {parentRef: {resource: a, name: b}}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: empty}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: three}
spec: {cidrs: [a, b, c]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: one-family}
spec: {cidrs: [10.0.0.1/8, 11.0.0.0/8]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: a}
spec: {cidrs: [192.0.2.0/24]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: a}
spec: {cidrs: [198.51.100.0/24, '2001:DB8::/64']}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: a}
spec: {cidrs: []}
