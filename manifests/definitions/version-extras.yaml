# Errors in printer columns, scale paths and deprecation, both shared by all versions and in one alone.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tables.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Table, plural: tables}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: "", type: text, format: bold, jsonPath: spec}
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fleets.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Fleet, plural: fleets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        scale: {specReplicasPath: .status.n, statusReplicasPath: count, labelSelectorPath: .metadata.x}
      schema:
        openAPIV3Schema:
          type: object
    - name: v2
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: relics.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Relic, plural: relics}
  versions:
    - name: v1
      served: true
      storage: true
      deprecationWarning: old
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fossils.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Fossil, plural: fossils}
  versions:
    - name: v1
      served: true
      storage: true
      deprecated: true
      deprecationWarning: "two\nlines"
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          anyOf: [{required: [spec]}]
