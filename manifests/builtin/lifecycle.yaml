# API versions that are removed, deprecated or not yet served, and kinds that cannot be written.
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: removed}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: FlowSchema
metadata: {name: deprecated}
spec: {priorityLevelConfiguration: {name: global-default}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: introduced}
spec: {}
---
apiVersion: apps/v1
kind: Deploymnet
metadata: {name: misspelled}
---
apiVersion: v1
kind: ComponentStatus
metadata: {name: read-only}
