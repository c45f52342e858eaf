# `spec:` with nothing under it is null. Apply rejects that unless the schema is nullable; a plain create drops it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: caches.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Cache, plural: caches}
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
                size: {type: integer}
---
apiVersion: matrix.example.com/v1
kind: Cache
metadata:
  name: left-null
spec:
---
apiVersion: matrix.example.com/v1
kind: Cache
metadata:
  name: empty
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              nullable: true
              type: object
              properties:
                size: {type: integer}
---
apiVersion: matrix.example.com/v1
kind: Queue
metadata:
  name: left-null
spec:
