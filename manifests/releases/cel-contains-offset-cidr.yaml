# A subnet starts at another address than the network that contains it.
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
                - rule: "cidr('10.0.0.0/8').containsCIDR(self.text)"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {text: 10.0.0.0/16}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {text: 10.1.0.0/16}
