# Schemas that are not structural.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: untypeds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Untyped, plural: untypeds}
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
                list: {type: array}
                item: {type: array, items: {}}
                both: {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: branchings.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Branching, plural: branchings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          oneOf:
            - {type: object, description: a, properties: {spec: {default: 1}, metadata: {}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: describeds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Described, plural: describeds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object, description: a}
            kind: {type: integer}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: embeddings.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Embedding, plural: embeddings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: object, x-kubernetes-embedded-resource: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: patterneds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Patterned, plural: patterneds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, pattern: "(?=a)"}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ports.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Port, plural: ports}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              x-kubernetes-int-or-string: true
              anyOf: [{type: integer}, {type: string}]
