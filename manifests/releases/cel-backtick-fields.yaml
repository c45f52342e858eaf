# Rules select map keys and properties in backticks.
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
                labels: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 10}}
                max-size: {type: integer}
              x-kubernetes-validations:
                - rule: "self.labels.`example.com/tier` == 'web'"
                - rule: "self.`max__dash__size` > 0 && !has(self.labels.`a b`) && self.labels.?`a-b`.orValue('') == ''"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: matching
spec: {labels: {example.com/tier: web}, max-size: 1}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: different
spec: {labels: {example.com/tier: db, a-b: c}, max-size: 1}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: unescapeds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Unescaped, plural: unescapeds}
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
                max-size: {type: integer}
              x-kubernetes-validations:
                - rule: "self.`max-size` > 0"
