# An update has a grace period that is not an integer, and another a deletionTimestamp that is not a time.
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
spec: {}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
  deletionGracePeriodSeconds: 1.5
spec: {}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
  deletionTimestamp: soon
spec: {}
