# Keywords that are rejected, or that cannot be combined.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: referrings.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Referring, plural: referrings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {$ref: "#/definitions/a"}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: drafteds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Drafted, plural: drafteds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, $schema: draft-4}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: uniques.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Unique, plural: uniques}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: array, items: {type: string}, uniqueItems: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nothings.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Nothing, plural: nothings}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: "null"}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: closeds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Closed, plural: closeds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: object, additionalProperties: false, properties: {a: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: keyeds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Keyed, plural: keyeds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [id, id, nested, missing]
              items:
                type: object
                properties: {id: {type: string, nullable: true}, nested: {type: object}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: bags.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Bag, plural: bags}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: array, x-kubernetes-list-type: set, items: {type: object}}
