# A MAC address has only hexadecimal digits.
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
                value: {type: string, format: mac}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: bare
spec: {value: 00005e0053af}
