# A message echoes an object and a null.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: palettes.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Palette, plural: palettes}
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
              x-kubernetes-validations: [{rule: has(self.shade)}]
              properties:
                shade:
                  type: object
                  properties: {red: {type: integer}}
                  enum: [{red: 1}]
---
apiVersion: matrix.example.com/v1
kind: Palette
metadata: {name: a}
spec: {shade: {red: 2}}
