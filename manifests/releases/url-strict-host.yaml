# A URL's host has two colons outside brackets.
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
  name: http
spec: {value: 'https://host:1:2/'}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: other-scheme
spec: {value: 'mongodb://first:1,second:2/'}
