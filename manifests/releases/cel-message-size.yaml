# A rule compares two protobuf messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blanks.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Blank, plural: blanks}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: integer
              x-kubernetes-validations:
                - rule: 'google.protobuf.Empty{} == google.protobuf.Empty{}'
---
apiVersion: matrix.example.com/v1
kind: Blank
metadata: {name: a}
spec: 1
