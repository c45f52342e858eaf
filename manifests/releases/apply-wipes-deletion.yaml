# Apply creates an object that has a deletionTimestamp, and then adds a finalizer.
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
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
  deletionTimestamp: '2024-01-01T00:00:00Z'
  finalizers: [example.com/a]
spec: {}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
  finalizers: [example.com/a, example.com/b]
spec: {}
