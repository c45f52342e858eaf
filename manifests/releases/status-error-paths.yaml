# Schema errors in a status update, on a field and on the status itself.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: probes.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Probe, plural: probes}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
            status:
              type: object
              required: [phase]
              minProperties: 2
              properties:
                phase: {type: string}
                count: {type: integer, maximum: 3}
                level: {type: string, enum: [low]}
---
apiVersion: matrix.example.com/v1
kind: Probe
metadata: {name: a}
spec: {size: 1}
---
apiVersion: matrix.example.com/v1
kind: Probe
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {count: 4}
---
apiVersion: matrix.example.com/v1
kind: Probe
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {phase: up, level: high}
---
apiVersion: matrix.example.com/v1
kind: Probe
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: text
