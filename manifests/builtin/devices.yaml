# Dynamic resource allocation.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: selectors}
spec:
  selectors:
  - cel: {expression: "device.driver == 'a' && device.attributes['a'].model.matches('^A')"}
  - cel: {expression: "cel.bind(a, device.attributes['a'], a.healthy)"}
  - cel: {expression: "device.capacity['a'].memory.compareTo(quantity('1Gi')) >= 0"}
  extendedResourceName: example.com/a
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: bad-selectors}
spec:
  selectors:
  - cel: {expression: "device.name == 'a'"}
  - cel: {expression: "device.driver"}
  - cel: {expression: "device.capacity['a'].memory > 1"}
  - cel: {expression: "device.attributes.all(a, device.attributes[a].all(b, device.attributes.all(c, device.attributes[c].all(d, b == d))))"}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: claim}
spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: claim}
spec: {devices: {requests: [{name: a, exactly: {deviceClassName: b}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: template}
spec:
  metadata: {name: a}
  spec:
    devices:
      requests:
      - {name: a, exactly: {deviceClassName: a, allocationMode: All, count: 1, adminAccess: true}}
      - {name: b, firstAvailable: [{name: c, deviceClassName: a, tolerations: [{operator: Exists, value: a, effect: None}]}]}
      constraints: [{requests: [b/c, b/d], matchAttribute: model}, {matchAttribute: /}, {}]
      config: [{opaque: {driver: a_b, parameters: [1]}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: gated}
spec:
  driver: example.com
  pool: {name: a, resourceSliceCount: 1}
  nodeName: a
  devices:
  - {name: a, bindsToNode: true, attributes: {version: {version: 1.2.3-rc.1}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: attributes}
spec:
  driver: example.com
  pool: {name: a, resourceSliceCount: 1}
  nodeName: a
  devices:
  - {name: a, attributes: {1a: {}, version: {version: 1.02.3}}}
  - {name: a}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: capacity}
spec:
  driver: example.com
  pool: {name: a, resourceSliceCount: 1}
  nodeName: a
  devices:
  - name: a
    allowMultipleAllocations: true
    capacity:
      range: {value: 10, requestPolicy: {default: 1, validRange: {min: 2, max: 11, step: 2}}}
      values: {value: 10, requestPolicy: {default: 1, validValues: [3, 2, 2, 11]}}
