# A string is longer than its maxLength.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tags.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Tag, plural: tags}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, maxLength: 3}
---
apiVersion: matrix.example.com/v1
kind: Tag
metadata: {name: a}
spec: four
