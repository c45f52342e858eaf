# startsWith tests a long string for a short prefix 1,000 times.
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
              x-kubernetes-validations:
                - rule: "['0123456789'.replace('', '0123456789').replace('', '0123456789').replace('', '0123456789')].all(text, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(a, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(b, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(c, text.startsWith('0')))))"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {}
