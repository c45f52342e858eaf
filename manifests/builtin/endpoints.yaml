# Endpoints and EndpointSlices, with updates.
apiVersion: v1
kind: Endpoints
metadata: {name: invalid}
subsets:
- ports: [{port: 0, protocol: ICMP}, {name: A, port: 80, appProtocol: a b}]
- addresses: [{ip: x, hostname: A, nodeName: A}]
  notReadyAddresses: [{ip: 127.0.0.1}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: forms}
subsets: [{addresses: [{ip: 010.0.0.1}], ports: [{port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: ipv4}
addressType: IPv4
ports: [{}, {protocol: ICMP, appProtocol: a b}, {name: A}]
endpoints:
- {addresses: [], nodeName: A, hostname: A}
- addresses: [x, '2001:db8::1', 127.0.0.1, 010.0.0.1]
  hints: {forZones: [{name: a b}, {name: a b}]}
- addresses: [10.0.0.1]
  hints: {forZones: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}, {name: h}, {name: i}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: ipv6}
addressType: IPv6
endpoints: [{addresses: [10.0.0.1, '2001:DB8::1']}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: names}
addressType: FQDN
endpoints: [{addresses: ['', A.b, a., xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx.com]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: untyped}
endpoints: []
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: node-hints}
addressType: IPv4
endpoints: [{addresses: [10.0.0.1], hints: {forNodes: [{name: A}, {name: A}]}}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: a}
addressType: FQDN
endpoints: [{addresses: [example.com], deprecatedTopology: {a: b}}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: a}
addressType: IPv4
endpoints: [{addresses: [example.com]}]
