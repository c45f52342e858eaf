# Errors in the group, the scope, the names and the list of versions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: plains.nodot}
spec:
  group: nodot
  scope: Namespaced
  names: {kind: Plain, plural: plains}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: wides.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Global
  names: {kind: Wide, plural: wides}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: badkinds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Bad_Kind, plural: badkinds, shortNames: [Up], categories: ["1st"]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: twins.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Twin, plural: twins, listKind: Twin}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: doubles.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Double, plural: doubles}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: homelesss.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Homeless, plural: homelesss}
  versions:
    - name: V1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blanks.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Blank, plural: blanks}
  versions:
    - {name: v1, served: true, storage: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: keepers.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Keeper, plural: keepers}
  preserveUnknownFields: true
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, default: a}
