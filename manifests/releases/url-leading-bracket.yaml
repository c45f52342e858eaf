# A URL's host has text before an IPv6 literal.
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
                value: {type: string, format: uri}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: prefixed
spec: {value: 'https://host[::1]/'}
