# Comprehension variables shadow global names, which a leading dot selects.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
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
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "[1].all(self, .self.text == 'abc')"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: matching
spec: {text: abc}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: different
spec: {text: abd}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locals.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Local, plural: locals}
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
              x-kubernetes-validations:
                - rule: "[1].all(item, .item == 1)"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: qualifieds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Qualified, plural: qualifieds}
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
              x-kubernetes-validations:
                - rule: "[1].all(google, google.protobuf.Duration != int)"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shadoweds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Shadowed, plural: shadoweds}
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
              x-kubernetes-validations:
                - rule: "[1].all(int, .int == type(1))"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: messages.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Message, plural: messages}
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
              x-kubernetes-validations:
                - rule: "self{} == self"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nameds.matrix.example.com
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
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "list + map + optional_type"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: listeds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Listed, plural: listeds}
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
              x-kubernetes-validations:
                - rule: "[list, map, optional_type][0] + optional_type"
