# A string has a control character that YAML does not allow.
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
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {text: "a\u007Fb"}
