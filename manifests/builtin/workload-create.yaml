# What only a create request reaches: repeated list keys, generateName, and errors of decoding.
apiVersion: v1
kind: Pod
metadata: {name: errors}
spec:
  volumes: [{name: a}, {name: a}, {name: claim, persistentVolumeClaim: {claimName: a}}]
  resourceClaims: [{name: a, resourceClaimName: a}, {name: a, resourceClaimName: a}]
  schedulingGates: [{name: a}, {name: a}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}
  - {maxSkew: 2, topologyKey: a, whenUnsatisfiable: DoNotSchedule}
  containers:
  - name: c
    image: x
    resources: {claims: [{name: a}, {name: a}]}
    volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /a}]
    volumeDevices: [{name: claim, devicePath: /b}, {name: a, devicePath: /b}]
  - {name: c, image: x}
---
apiVersion: v1
kind: Pod
metadata: {name: warnings}
spec:
  hostAliases: [{ip: 1.2.3.4}, {ip: 1.2.3.4}]
  imagePullSecrets: [{name: a}, {name: a}]
  containers:
  - name: c
    image: x
    env: [{name: A}, {name: A, value: "$(A):b"}, {name: A, value: "$(A)"}, {name: A, value: b}]
    ports: [{containerPort: 1}, {containerPort: 1}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a, generateName: A-}
spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: a}
data: [a]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: conversion, annotations: {deprecated.deployment.rollback.to: "x"}}
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: conversion, annotations: {deprecated.daemonset.template.generation: "x"}}
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: x}]}}}
---
# An apply cannot repeat a pod CIDR, because the list is a set.
{apiVersion: v1, kind: Node, metadata: {name: cidrs}, spec: {podCIDRs: [192.0.2.0/24, 192.0.2.0/24]}}
