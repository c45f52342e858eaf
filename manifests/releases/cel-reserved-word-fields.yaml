# A rule selects a field named by a reserved word, without escaping it.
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
                namespace: {type: string, maxLength: 63}
              x-kubernetes-validations:
                - rule: "self.namespace != 'default'"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {namespace: default}
