# Protobuf's well-known types as literals: their values, their errors and their cost.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: messages.matrix.example.com}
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
              type: integer
              x-kubernetes-validations:
                - rule: 'google.protobuf.Int64Value{value: 1} == self'
                - rule: 'google.protobuf.Int32Value{} + 1 == self'
                - rule: 'google.protobuf.Int64Value{value: self} != null'
                - rule: 'google.protobuf.Int32Value{value: 3000000000} == self'
                - rule: 'google.protobuf.UInt32Value{?value: optional.of(1u)} == uint(self)'
                - rule: 'google.protobuf.FloatValue{value: 0.1} == 0.1'
                - rule: 'google.protobuf.StringValue{value: "a"}.size() == self'
                - rule: 'google.protobuf.BytesValue{} == b"" && !google.protobuf.BoolValue{}'
                - rule: 'google.protobuf.Duration{seconds: self, nanos: 5} == duration("1s5ns")'
                - rule: 'google.protobuf.Timestamp{seconds: 1} == timestamp(self)'
                - rule: 'google.protobuf.Value{number_value: 1.0} == self'
                - rule: 'google.protobuf.Value{} == null'
                - rule: 'type(google.protobuf.ListValue{values: [self]}[0]) == double'
                - rule: 'google.protobuf.Struct{fields: {"a": b"a"}}.a == "YQ=="'
                - rule: 'google.protobuf.Empty{} != null'
                - rule: 'google.protobuf.NullValue.NULL_VALUE < self'
---
apiVersion: matrix.example.com/v1
kind: Message
metadata: {name: one}
spec: 1
---
apiVersion: matrix.example.com/v1
kind: Message
metadata: {name: two}
spec: 2
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: faults.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Fault, plural: faults}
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
                - rule: 'google.protobuf.Int64Value{valu: 1} == self'
                - rule: 'google.protobuf.Int64Value{value: "a"} == self'
                - rule: 'google.protobuf.Int64Value == type(self)'
                - rule: 'google.protobuf.Nothing{} == self'
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: costlys.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Costly, plural: costlys}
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
              maxItems: 300000
              items:
                type: integer
                x-kubernetes-validations:
                  - rule: 'google.protobuf.Int64Value{value: self} > 0'
                  - rule: 'google.protobuf.StringValue{value: "a"} == "b"'
