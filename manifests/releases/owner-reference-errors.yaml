# Owner references lack fields, and an embedded resource has managed fields with invalid operations.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: owners
  ownerReferences:
    - {apiVersion: a/b/c, kind: A, name: a, uid: a}
    - {apiVersion: '', kind: '', name: '', uid: b}
    - {apiVersion: apps/, kind: A, name: a, uid: ''}
spec: {}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: managers
spec: {template: {apiVersion: v1, kind: Pod, metadata: {managedFields: [{manager: a}, {operation: Patch}]}}}
