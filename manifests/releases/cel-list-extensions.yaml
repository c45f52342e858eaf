# A rule sorts and slices a list.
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
                items: {type: array, maxItems: 4, items: {type: integer}}
              x-kubernetes-validations:
                - rule: "self.items.sort().slice(0, 2) == lists.range(2)"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: matching
spec: {items: [2, 1, 0]}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: different
spec: {items: [2, 1]}
