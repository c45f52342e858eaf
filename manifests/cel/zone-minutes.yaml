# The minutes of a time zone offset are out of range, which no release rejects.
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
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "timestamp('2024-01-01T00:00:00Z').getHours(self.text) >= 0"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: valid
spec: {text: '+01:59'}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: large
spec: {text: '+01:60'}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: negative
spec: {text: '01:-5'}
