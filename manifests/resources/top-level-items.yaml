# The server takes a resource with a top-level `items` array for a list, after it has pruned and validated it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Shelf, plural: shelves}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          items: {type: array, nullable: true, maxItems: 1, items: {type: string}}
---
{apiVersion: example.com/v1, kind: Shelf, metadata: {name: array}, items: [a]}
---
{apiVersion: example.com/v1, kind: Shelf, metadata: {name: empty}, items: []}
---
{apiVersion: example.com/v1, kind: Shelf, metadata: {name: invalid}, items: [a, b]}
---
{apiVersion: example.com/v1, kind: Shelf, metadata: {name: unset}, items: null}
