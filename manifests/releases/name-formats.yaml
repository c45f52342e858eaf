# Values do not match the formats of Kubernetes names.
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
                short: {type: string, format: k8s-short-name}
                long: {type: string, format: k8s-long-name}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: valid
spec: {short: a, long: a.b}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: invalid
spec: {short: a.b, long: A}
