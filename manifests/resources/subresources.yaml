# Status is reset, and the scale subresource requires a replica count.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer}}}
            status: {type: object, properties: {size: {type: integer, maximum: 1}}}
---
apiVersion: matrix.example.com/v1
kind: Pool
metadata: {name: reset}
spec: {size: 1}
status: {size: 5}
---
apiVersion: matrix.example.com/v1
kind: Pool
metadata: {name: negative}
spec: {size: -1}
---
apiVersion: matrix.example.com/v1
kind: Pool
metadata: {name: huge}
spec: {size: 3000000000}
