# Errors in a resource's own metadata and in that of an embedded one.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: parcels.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Parcel, plural: parcels}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: matrix.example.com/v1
kind: Parcel
metadata: {name: Not_Valid}
---
apiVersion: matrix.example.com/v1
kind: Parcel
metadata: {name: labelled, labels: {"a b": "c d"}}
---
apiVersion: matrix.example.com/v1
kind: Parcel
metadata: {name: nowhere, namespace: No_Such}
---
apiVersion: matrix.example.com/v1
kind: Parcel
metadata: {name: hollow}
spec: {metadata: {name: a/b}}
---
apiVersion: matrix.example.com/v1
kind: Parcel
metadata: {name: sound}
spec: {apiVersion: v1, kind: Pod, metadata: {name: a, colour: red}}
