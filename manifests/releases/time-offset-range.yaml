# A timestamp has an offset of 25 hours.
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
                value:
                  type: string
                  maxLength: 40
                  x-kubernetes-validations:
                    - rule: timestamp(self) > timestamp('2000-01-01T00:00:00Z')
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: far-east
spec:
  value: '2024-01-01T00:00:00+25:00'
