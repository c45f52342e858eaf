# Defaults that their schema, its rules or a resource's metadata would reject.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lows.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Low, plural: lows}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: integer, minimum: 1, default: 0}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: strays.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Stray, plural: strays}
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
              default: {b: c}
              properties:
                a: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ruleds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Ruled, plural: ruleds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nameds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Named, plural: nameds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            kind: {type: string, default: Other}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: labelleds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Labelled, plural: labelleds}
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
              x-kubernetes-embedded-resource: true
              properties:
                metadata:
                  type: object
                  properties:
                    labels: {type: object, additionalProperties: {type: string}, default: {a: not valid}}
