# An item of a map list has one of its two keys.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routes.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Route, plural: routes}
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
              x-kubernetes-list-map-keys: [host, port]
              items:
                type: object
                required: [host, port]
                properties: {host: {type: string}, port: {type: integer}}
---
apiVersion: matrix.example.com/v1
kind: Route
metadata: {name: a}
spec: [{host: a}]
---
apiVersion: matrix.example.com/v1
kind: Route
metadata: {name: b}
spec: [{}]
