# Apply reads its JSON as YAML, which does not allow some characters and folds a next-line.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: texts.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Text, plural: texts}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              {type: string, maxLength: 3}
---
apiVersion: matrix.example.com/v1
kind: Text
metadata: {name: delete}
spec: "a\x7f"
---
apiVersion: matrix.example.com/v1
kind: Text
metadata: {name: bell}
spec: "a\a"
---
apiVersion: matrix.example.com/v1
kind: Text
metadata: {name: next-line}
spec: "a \N b"
---
apiVersion: matrix.example.com/v1
kind: Text
metadata: {name: next-lines}
spec: "a\N\Nb"
